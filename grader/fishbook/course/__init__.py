"""An nbgrader course: its notebooks, and what its configuration adds to nbgrader's commands."""
