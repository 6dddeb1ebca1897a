order: 30
need_thread: [reply]
patterns:
  plan:
    - >-
      (?:(?:please|can you|could you) )*(?:(?:do|run|write|make|prepare|give me) )?(?:an? )?(?:deep[ -]?(?:dive|analysis)|in-depth analysis|investigate|investigation|dig deeper|dig(?= into)|look(?= into why)|(?<=write a )report(?= on)|report(?= on why)|analy[sz]e(?= why))\b\s*(?:(?:into|on|of|in)\b|:)?(?P<subject>.*?)(?:[,;?]?\s*(?:and )?what (?:should|can|do) (?:we|i) do(?: about (?:it|this|that))?)?
    - >-
      (?P<subject>.*?\b(?:why|what (?:caused|happened))\b.*?|(?:so|ok)?)[,;?.]?\s*(?:and )?(?:what (?:should|can|do) (?:we|i) do|what (?:we|i) (?:should|can) do|what to do|what(?: are the|'s the)? next steps?|what do you (?:recommend|suggest)|how (?:can|do|should) we (?:fix|respond to|reverse) (?:it|this|that))(?: about (?:it|this|that)| next)?
    - >-
      (?P<subject>.*?)[,;?。]?\s*(?:我们)?(?:应该|该|要|可以)?(?:怎么办|怎么做|如何应对|如何改善|有什么建议|并?给出建议)
    - '(?:请|帮我)*(?:深入分析|深度分析|详细分析|深挖|调查)(?:一下)?:?(?P<subject>.*)'
  # Read by `follow_up`. They stand here so that they need no mention in a channel's thread.
  reply:
    - '(?:run|approve|cancel) the plan|(?:skip|drop|remove|add) steps? \d.*'
    - '(?:执行|取消)计划|(?:跳过|去掉|删除|加上)第.+步'
