# These may stand between a noun and the word that describes it: "members who have lapsed".
links: who, that, which, have, has, had, are, is, were, was, got, became
# Before a limit, these ask for each one's total of money.
spends: spent, spend, spends, spending, paid, paying, pay
# These say who someone is to a business, and nothing of what they did.
plain_nouns: customer, client, account, user, company, organization, organisation
# Before the name of things, and after it in the name of the metric that is meant.
value_of: value of
value_names: value, amount
