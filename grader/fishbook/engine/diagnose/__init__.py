"""Name the cause of a failure, from plain data and the text of the code. A passing run never imports this."""
