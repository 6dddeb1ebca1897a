no_values: I found no values that you may see
empty_masked: "Your access masks {names} in some rows, so this does not mean that there are none."
empty_window: "The window ends on {day}, and none of its days has a matching row."
