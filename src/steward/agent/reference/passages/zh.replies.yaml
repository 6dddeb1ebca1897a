passages_reading: 文档中关于“{words}”的内容
