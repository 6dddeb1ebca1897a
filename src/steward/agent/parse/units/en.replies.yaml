units_unknown: I don't know the unit “{unit}”. Units such as USD, cents, percent, minutes, kg and km work.
units_not_stated: The catalog doesn't say what unit {name} is in, so I can't compare it with a number in {unit}. Give the number as it is stored.
units_misfit: I can't compare {name}, which is in {own}, with a number in {unit}. What is the number in {own}?
units_converted: I took {before} as {after}.
units_bare_whole: I took {number} in whole units, though {name} is stored in {unit}.
units_bare_percent: I took {number} as a percentage, since {name} is a fraction of 1.
units_bare_which: The data has {name} in {unit}. Which number do you mean?
units_fraction: I took {name} as a fraction of 1, since none of its values is larger.
units_is_money: I can't compare {name}, which is an amount of money, with a number in {unit}.
units_length_of_what: "What does “{length}” measure? Name a column that holds such a length of time, or ask for a period."
units_last: in the last {length}
