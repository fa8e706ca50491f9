from ..solutions import weather_units
from .checks import Thermometer, to_celsius

to_celsius.edit("adds", "32 is added, but should be subtracted.", "- 32", "+ 32")


@to_celsius.mistake("Only the 32 is scaled, since * comes before -. What belongs in brackets?")
def no_brackets(fahrenheit):
    return fahrenheit - 32 * 5 / 9


@Thermometer.mistake("Each day's readings replace the record. Compare them with it.", method="read")
def forgets(self, fahrenheit):
    self.record = weather_units.to_celsius(fahrenheit).max()
