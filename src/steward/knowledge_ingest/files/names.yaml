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
months: month months mth monat mes mois period yearmonth date cohort 月份 年月
