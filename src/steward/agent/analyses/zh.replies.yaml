analysis_cannot_use: 这项分析无法使用{parts}。请去掉它，或另外提问。
