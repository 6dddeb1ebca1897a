saved_personal: I do not keep personal data in a dashboard, a digest, an alert or a recipe. Ask that as a single question.
saved_nothing_before: Which question do you mean? Ask it first, or put it in the message.
saved_sql: I do not keep SQL in a dashboard or a digest. Ask for it in words, or save it as a recipe.
