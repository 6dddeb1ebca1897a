# Words in a column's name that say how to read values which could be read two ways.

# As the last word: 12E3 is a code.
codes: >-
  id key code sku ref reference no nr number num part item model serial lot batch well seat room
  gate plate isin cusip sedol hash zip postcode account 编号 编码 代码
# As any word: 12E3 is a number.
quantities: >-
  amount amt total sum count qty quantity price cost fee revenue sales value balance weight volume
  size rate population 金额 数量
# As any word: the dates may well be a century old.
long_ago: >-
  birth birthday birthdate dob born death died founded established built constructed
  geburtsdatum geburtstag naissance nacimiento nascimento 生日 出生日期
# As any word: 01/2024 is a month, and not the first invoice of that year.
months: month months mth monat mes mois yearmonth date 月份 年月

# As the last word: 20240131, 202401 or 1706659200 is a date.
stored_days: >-
  date datekey dateid day dt dte dat ds ymd yyyymmdd on at dob datum fecha 日期
stored_months: >-
  month mth yearmonth period ym yyyymm date cohort monat mes mois 月份 年月
stored_times: >-
  at on time timestamp ts tstamp datetime date dt epoch unix unixtime 时间 时间戳
# Words that may follow that one, as in date_key and created_at_ms.
suffixes: key id sk int num ms millis us micros utc
# Those that also do as the first word, as in date_shipped.
leading: date datum fecha month timestamp epoch
# A name such as `created` or `last_login`, with any kind of date.
events: >-
  created updated modified deleted started ended opened closed start end login seen expires
before_events: last first
