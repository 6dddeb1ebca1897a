courtesy: "please #, # please"
