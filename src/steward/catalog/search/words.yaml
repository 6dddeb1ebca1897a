# Never indexed or searched for.
ignored: >-
  a about all also an and any are as at be been being both but by can could did do does each
  either every for from had has have he her here his how i if in into is it its me my neither nor
  not of on or our please s she should so some such t than that the their them then there these
  they this those to us was we were what when where which while who whom whose why will with
  would you your

# They usually say how to answer, not what about, but a name may hold them too.
weak: >-
  above after along alphabetical ascending average before below between bottom compare
  corresponding count descending different distinct find fewer fewest get give greater greatest
  highest information larger largest least less list lowest many maximum mean minimum more most
  much number one only other over per same show smaller smallest sorted sum table tell three
  top total two under unique

# Cut out of a query, so that no pair of characters spans one of them.
chinese: >-
  的 了 吗 呢 吧 请问 我们 我想 什么 怎么 怎样 如何 哪些 哪个 哪张 哪里 多少 是多少 是什么 以及 还有 每个
  各个 所有 一下 告诉我 列出 关于
