courtesy: "please #, can you #, could you #, # please"
