moving_average_length: "Over how long? Ask, for example, for the 7-day or the 3-month moving average."
rolling_of_what: "I can't tell which figure “{text}” is about. Put it right before one metric."
