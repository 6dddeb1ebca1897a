# Past participles that no rule gives.
{bring: brought, buy: bought, give: given, lend: lent, lose: lost, make: made, pay: paid,
 repay: repaid, sell: sold, send: sent, spend: spent, take: taken, win: won, write: written}
