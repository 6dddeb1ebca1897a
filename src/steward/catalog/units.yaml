# Each unit's size in its kind's base, what follows a figure in it, and its other names.
money:
  money: {size: "1", words: "currency, 元, 块"}
  cents: {size: "0.01", words: "cent, pence, penny, centavos"}
  minor units: {size: "0.01", words: "minor unit, subunits"}
scale:
  millionths: {size: "0.000001", words: "millionth, micros"}
  thousands: {size: "1000", words: "thousand, 000s, k"}
  millions: {size: "1000000", words: "million"}
  billions: {size: "1000000000", words: "billion"}
number:
  number: {size: "1", words: "count, units, none"}
ratio:
  fraction: {size: "1", words: "ratio, proportion, fraction of 1"}
  percent: {size: "0.01", symbol: "%", words: "per cent, percentage, pct"}
  basis points: {size: "0.0001", symbol: bps, words: "basis point, bp, 基点, 个基点"}
time:
  microseconds: {size: "0.000001", symbol: µs, words: "microsecond, 微秒"}
  milliseconds: {size: "0.001", symbol: ms, words: "millisecond, millis, msec, 毫秒"}
  seconds: {size: "1", zh: 秒, words: "second, secs, sec, s, 秒钟"}
  minutes: {size: "60", zh: 分钟, words: "minute, mins, min"}
  hours: {size: "3600", zh: 小时, words: "hour, hrs, hr, h, 个小时"}
  days: {size: "86400", zh: 天, words: "day, d"}
  weeks: {size: "604800", zh: 周, words: "week"}
mass:
  milligrams: {size: "0.001", symbol: mg, words: "milligram, 毫克"}
  grams: {size: "1", symbol: g, words: "gram, 克"}
  kilograms: {size: "1000", symbol: kg, words: "kilogram, kilos, kilo, kgs, 公斤, 千克"}
  tonnes: {size: "1000000", symbol: t, words: "tonne, 吨"}
  ounces: {size: "28.349523125", symbol: oz, words: "ounce"}
  pounds (weight): {size: "453.59237", symbol: lb, words: "lbs, pounds, pound, 磅"}
length:
  millimetres: {size: "0.001", symbol: mm, words: "millimetre, millimeters, millimeter, 毫米"}
  centimetres: {size: "0.01", symbol: cm, words: "centimetre, centimeters, centimeter, 厘米"}
  metres: {size: "1", symbol: m, words: "metre, meters, meter, 米"}
  kilometres: {size: "1000", symbol: km, words: "kilometre, kilometers, kilometer, 公里, 千米"}
  inches: {size: "0.0254", words: "inch, 英寸"}
  feet: {size: "0.3048", symbol: ft, words: "foot, 英尺"}
  miles: {size: "1609.344", symbol: mi, words: "mile, 英里"}
volume:
  millilitres: {size: "0.001", symbol: ml, words: "millilitre, milliliters, milliliter, 毫升"}
  litres: {size: "1", symbol: L, words: "litre, liters, liter, 升"}
data:
  bytes: {size: "1", words: "byte, 字节"}
  kilobytes: {size: "1000", symbol: kB, words: "kilobyte"}
  megabytes: {size: "1000000", symbol: MB, words: "megabyte"}
  gigabytes: {size: "1000000000", symbol: GB, words: "gigabyte"}
  terabytes: {size: "1000000000000", symbol: TB, words: "terabyte"}
  kibibytes: {size: "1024", symbol: KiB, words: "kibibyte"}
  mebibytes: {size: "1048576", symbol: MiB, words: "mebibyte"}
  gibibytes: {size: "1073741824", symbol: GiB, words: "gibibyte"}
energy:
  watt-hours: {size: "1", symbol: Wh, words: "watt-hour"}
  kilowatt-hours: {size: "1000", symbol: kWh, words: "kilowatt-hour, 千瓦时"}
  megawatt-hours: {size: "1000000", symbol: MWh, words: "megawatt-hour"}

# Names of currencies beside their codes. Where a name fits several, the likeliest comes first.
currencies:
  USD CAD AUD NZD SGD HKD MXN TWD ARS CLP COP: "$, dollars, dollar, bucks"
  USD: "us$, us dollars, 美元"
  CAD: "c$, ca$"
  AUD: "a$, au$"
  NZD: "nz$"
  HKD: "hk$, 港元, 港币"
  SGD: "s$"
  BRL: "r$, reais"
  EUR: "€, euros, euro, 欧元"
  GBP: "£, sterling, quid, 英镑"
  JPY CNY: "¥, ￥"
  JPY: "yen, 日元"
  CNY: "yuan, rmb, 人民币"
  INR: "₹, rupees"
  KRW: "₩, 韩元"
  CHF: "francs"
codes: AED ARS AUD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KES KRW
  MXN MYR NGN NOK NZD PHP PLN RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR
# The currencies that do not have a hundred of their smallest unit, by how many they have.
minor: {1: CLP ISK JPY KRW PYG UGX VND XAF XOF, 1000: BHD JOD KWD OMR TND}

# Words of a column's name, by which an amount is told from other numbers.
names:
  money: amount amt price total subtotal cost revenue sale fee tax vat discount balance value mrr arr
    acv tcv gmv salary wage pay paid payment payout charge refund credit debit gross net profit
    margin spend budget income expense commission premium fare tip rent deposit principal interest
    freight shipping due cent bonus 金额 价格 单价 费用 收入
  not_money: quantity qty count cnt num number unit item seat rate ratio pct percent percentage share
    score rating rank weight height width length size volume duration day hour minute second month
    year age lat latitude lon lng longitude probability point click impression visit view order
    line version level priority stock fx factor 数量
  pieces: quantity qty units pieces pcs 数量
  per: per rate price cost
  converted: base converted reporting home functional normalized normalised
  rate: fx exchange conversion xrate
  currency: currency ccy curr 币种 货币
  not_of_amounts: preferred default display
  places: country region locale market
