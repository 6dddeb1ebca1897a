currencies_split: The amounts are in {currencies}, so I kept each currency apart.
currencies_which: The amounts are in {currencies}, which I can't add up or compare. Which currency shall I take?
currencies_left_out: Amounts in {currencies} are not included.
currencies_other: These amounts are in {currencies}, so I can't compare them with a number in {unit}.
currencies_cannot: The amounts are in {currencies}, and these figures have no currency column in common to keep them apart. Ask for one figure at a time, or give the catalog a table of exchange rates.
currencies_unseen: I can't tell from what you may see whether every {name} is in the same currency, so I won't add them up or compare them.
currencies_no_rate: Some amounts in {currencies} have no single rate in {table}, so I can't convert them to {own}. Leave them out, ask about other dates, or have the rates added.
currencies_converted: Amounts are converted to {own} at the rates in {table}.
currencies_converted_by_date: Amounts are converted to {own} at the latest rate in {table} on or before each row's {date}.
currencies_none: no stated currency
currencies_blank: a blank currency
currencies_some: other currencies
withheld_currencies: it adds up or compares amounts in different currencies
currencies_no_cents: "Warning: I took the amounts in {currencies} as hundredths too, though their smallest unit is not a hundredth. If the column holds each currency's smallest unit, give it `unit: minor units` in the catalog."
currencies_in_formula: The parts of {name} are in different currencies, so I can't put them together. Ask for each part, or give the catalog a table of exchange rates.
currencies_doubt: "Is {name} in the currency of its row in {table}, which varies, or always in one currency? Nobody has settled it."
currencies_doubt_varies: "take the currency from {table}"
currencies_doubt_fixed: "take it as all in one currency"
currencies_taken_varies: I took {name} to be in the currency of its row in {table}.
currencies_taken_fixed: I took {name} to be all in one currency.
