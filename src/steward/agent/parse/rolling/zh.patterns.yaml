moving_average:
  - '的?(?P<beside>及其|和)?{length}的?(?:移动|滚动|滑动)(?:平均值|平均|均值)'
  - '的?(?:移动|滚动|滑动)(?:平均值|平均|均值)'
rolling:
  - '滚动 ?{length}的?'
  - '{length}滚动的?'
trailing: []
average_per:
  - '(?P<each>日均|周均|月均)'
each: {day: 日均, week: 周均, month: 月均}
