saved_personal: 看板、定时报告、提醒和配方中不保存个人信息。请单独提问。
saved_nothing_before: 你指的是哪个问题？请先提问，或把问题写在这条消息里。
saved_sql: 看板和定时报告中不保存 SQL。请用文字提问，或把它保存为配方。
