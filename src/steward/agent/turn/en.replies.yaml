reply_to_thanks: You're welcome.
reply_to_greeting: Hello! Ask me about your data, or say “help” to see what I can answer.
declined: All right, I will not go ahead with that.
