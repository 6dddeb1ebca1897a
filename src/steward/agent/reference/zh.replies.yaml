listing_found: 以下是目录中的相关内容。
listing_nothing: 你可见的内容中没有匹配项。请换几个词，或不带名称调用 describe 查看概览。
listing_outline: 以下是你可见数据的概览。较大的目录还有更多内容，可用 search 查找。
listing_unknown: 你可见的指标、维度、表和列中没有这个名称。请用 search 查找名称。
listing_cut: "另有 {count} 项未能列出。请用更具体的词。"
listing_some: 以下内容与部分词语匹配。其余词语不是你可见内容的名称。
