thanks: thanks, thank you, thanks a lot, thank you very much, many thanks, thx, cheers, great thanks
greeting: hello, hi, hey, hello there, hi there, good morning, good afternoon, good evening
choosing: i, mean, meant, want, that, it, is, s
