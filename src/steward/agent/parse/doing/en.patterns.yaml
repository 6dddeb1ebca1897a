# Questions with a verb, and the same in the catalog's words. `asked` is a regular expression, whose
# groups fill `means`. {done} is the participle of the group `verb`, and ^ marks the word to check:
# it must be in a metric's name, or be a status of the rows that are counted. With `of`, the
# metric's own name must also have one of those words. With $, all from ^ to there must be one
# metric's name. The group `doer` must be a value.
rewordings:
  - asked: '(?P<start>.* (?:are|is) )still (?P<rest>.+)'
    means: ['{start}^{rest}']
  - asked: 'how (?:big|large) (?:is|was) (?:the|our) (?P<rest>.+)'
    means: ['what is ^{rest}']
  - asked: '(?:on average,? )?how long (?:does|did) it (?:usually )?take(?: us)?(?: on average)? to (?P<doing>[a-z]+)(?: an?)? (?P<rest>.+?)(?:,? on average)?\??'
    means: ['average time to ^{doing} for {rest}']
  - asked: '(?P<start>how (?:much|many)(?: [\w-]+){1,4}?) did we (?P<verb>[a-z]+)\b(?P<rest>.*)'
    means: ['{start} ^{done}{rest}']
  - asked: '(?P<start>how (?:much|many)(?: [\w-]+){1,4}?) have we (?P<done>[a-z]+)\b(?P<rest>.*)'
    means: ['{start} ^{done}{rest}']
  - asked: '(?P<how>how (?:much|many)) (?P<things>[\w-]+(?: [\w-]+){0,2}?) did we (?P<verb>[a-z]+)\b(?P<rest>.*)'
    means: &named_first ['{how} ^{done} {things}${rest}']
  - asked: '(?P<how>how (?:much|many)) (?P<things>[\w-]+(?: [\w-]+){0,2}?) have we (?P<done>[a-z]+)\b(?P<rest>.*)'
    means: *named_first
  - asked: '(?P<how>how (?:much|many)) (?P<things>[\w-]+(?: [\w-]+){0,2}?) did (?P<doer>[\w-]+) (?P<verb>[a-z]+)\b(?P<rest>.*)'
    means: &for_doer
      ['{how} ^{done} {things}$ for {doer}{rest}', '{how} ^{things} {done}$ for {doer}{rest}']
  - asked: '(?P<how>how (?:much|many)) (?P<things>[\w-]+(?: [\w-]+){0,2}?) did (?P<doer>[\w-]+ [\w-]+) (?P<verb>[a-z]+)\b(?P<rest>.*)'
    means: *for_doer
  - asked: '(?:how much|what) (?:do|does) (?:our |the )?(?P<name>[\w-]+ [a-z]+)\b(?: us\b)?(?P<rest>.*)'
    means: ['how much ^{name}${rest}']
  - asked: 'how many (?P<units>[a-z]+) of (?P<things>.+?) (?:are|were|do we have|did we have) (?P<where>(?:in|on) [a-z]+)\b(?P<rest>.*)'
    means: ['how many ^{units} {where}$ for {things}{rest}']
  - asked: '(?:how much|how many|what) did we (?P<verb>[a-z]+)\b(?P<rest>.*)'
    means: &amounts
      ['how much ^{done}{rest}', 'how much amount ^{done}{rest}', 'how much money ^{done}{rest}']
  - asked: '(?:how much|how many|what) have we (?P<done>[a-z]+)\b(?P<rest>.*)'
    means: *amounts
  - asked: '(?:how much(?: money)?|what) (?:did we (?:make|earn)|have we (?:made|earned)) (?:on|from|in) (?P<rest>.+)'
    means: ['how much ^{rest}']
    of: [revenue, sales, income, earnings]
  - asked: '(?:how much(?: money)?|what) (?:did we spend|have we spent) on (?P<rest>.+)'
    means: ['how much ^{rest}']
    of: [spend, spending, cost, costs, expense, expenses]
  - asked: '(?P<start>how (?:much|many)(?: [\w-]+){1,4}?) did each (?P<who>[\w-]+) (?P<verb>[a-z]+)\b(?P<rest>.*)'
    means: &by_each ['{start} ^{done}{rest} by {who}']
  - asked: '(?P<start>how (?:much|many)(?: [\w-]+){1,4}?) did each (?P<who>[\w-]+ [\w-]+) (?P<verb>[a-z]+)\b(?P<rest>.*)'
    means: *by_each
  # These verbs only say that the rows are someone's.
  - asked: '(?P<start>how many(?: [\w-]+){1,4}?) did we (?:do|handle|perform)\b(?P<rest>.*)'
    means: ['{start} did we make{rest}']
  - asked: '(?P<start>how many )(?P<things>[\w-]+(?: [\w-]+){0,3}?) did each (?P<who>[\w-]+(?: [\w-]+){0,2}?) (?:work on|work|handle|do|perform)\b(?P<rest>.*)'
    means: ['{start}{things}{rest} by {who}']

# Past participles that no rule gives. "Owed" is no word for what we owe: it may be owed to us.
irregular: {bring: brought, build: built, buy: bought, drive: driven, fly: flown, give: given,
  hold: held, lend: lent, lose: lost, make: made, meet: met, owe: we owe, pay: paid,
  repay: repaid, run: run, see: seen, sell: sold, send: sent, spend: spent, take: taken,
  teach: taught, win: won, write: written}
