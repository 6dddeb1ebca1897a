# docs/chat.md

- ask: [help]
  words: [revenue, region]
  gives: {status: answered}
