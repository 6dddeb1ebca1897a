reply_to_thanks: 不客气。
reply_to_greeting: 你好！可以问我数据方面的问题，或者说“帮助”看看我能回答什么。
declined: 好的，已取消，不会执行。
