ending: 取消, 已取消, 关闭, 已关闭, 终止, 已终止, 到期, 已到期, 流失, 已流失, 结束, 已结束, 离职
end_dates: 结束, 终止, 到期, 截止
start_dates: 开始, 入职, 生效
change_dates: 更新, 变更
