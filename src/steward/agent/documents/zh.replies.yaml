prose_comma: ，
prose_page: 第 {page} 页
prose_passage: "“{text}”\n—— {citation}"
prose_closest: 你有权阅读的文档中没有“{topic}”的定义。以下是最接近的段落。
prose_also: "{citation} 也有定义：“{text}”"
prose_nothing: 你有权阅读的文档中没有与“{topic}”相符的段落。请换个说法，或请管理员添加文档。
prose_step: 检索了你有权阅读的文档，并照录原文。
prose_offer: 查看文档中的说法
prose_look_up: 在文档中搜索{text}
prose_rule: "依据 {citation}：“{quote}”已批准为：{lesson}。"
prose_rule_waits: "{citation} 写道：“{quote}”此规则尚未获批，因此未应用（记忆 {id}）。"
prose_shown: 模型阅读了 {citation}。
prose_by_model: 此回答由模型撰写，引文已与文档核对，请先阅读引文再使用。
prose_copied: 模型从 {citation} 摘录了 {count} 行。每个值均见于原文，但可能有遗漏的行。
