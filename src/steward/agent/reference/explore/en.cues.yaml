# In a phrase, # stands for the topic.
tables: >-
  which table has #, which table holds #, which table contains #, which table stores #,
  which table tracks #, which table is about #, which table should i use for #, what table has #,
  what table holds #, what table contains #, what table stores #, what table tracks #,
  what table is about #, what table should i use for #, which tables have #, which tables hold #,
  which tables contain #, which tables store #, which tables track #, which tables are about #,
  which tables are there for #, what tables have #, what tables hold #, what tables contain #,
  what tables store #, what tables track #, what tables are about #, what tables are there for #,
  which column has #, which column contains #, which dataset has #, which view has #,
  what column has #, what column contains #, what dataset has #, what view has #,
  which columns have #, which columns contain #, which table is # in, which table is # stored in,
  what table is # in, what table is # stored in, in which table is #, in which table are #,
  in which table can i find #, is there a table for #, is there a table of #,
  is there a table with #, is there a table about #, do we have a table for #,
  do we have a table of #, do we have a table with #, do we have a table about #,
  find tables about #, find tables for #, find tables with #, search for tables about #,
  search for tables for #, search for tables with #, list tables about #, list tables for #,
  list tables with #, show tables about #, show tables for #, show tables with #,
  where is # stored, where is # kept, where is # recorded, where are # stored, where are # kept,
  where are # recorded, where is # data, where is # table, where can i find #, where do i find #
questions: >-
  what can i ask about #, what can i ask on #, what can we ask about #, what can we ask on #,
  what else can i ask about #, what questions can i ask about #, what can i ask you about #,
  what do you know about #, what can you tell me about #, what data do we have about #,
  what data do we have on #, what data do we have for #, what data do you have about #,
  what data do you have on #, what data do you have for #, what metrics do we have about #,
  what metrics do we have on #, what metrics do we have for #, what metrics do you have about #,
  what metrics do you have on #, what metrics do you have for #, what data is there about #,
  what data is there on #, what data is there for #, what metrics are there about #,
  what metrics are there on #, what metrics are there for #, do we have data about #,
  do we have data on #, do we have data for #, do we have any data about #,
  do we have any data on #, do we have any data for #, do you have data about #,
  do you have data on #, do you have data for #, do you have any data about #,
  do you have any data on #, do you have any data for #
help: >-
  what can i ask, what can i ask you, what can i ask about, what else can i ask,
  what else can i ask you, what else can i ask about, what questions can i ask,
  what questions can i ask you, what questions can i ask about, what kind of questions can i ask,
  what kind of questions can i ask you, what kind of questions can i ask about, what can we ask,
  what data do we have, what data do you have, what data can i see, what metrics do we have,
  what metrics do you have, what metrics can i see, what data is there, what metrics are there
all_tables: >-
  which tables are there, which tables exist, which tables do we have, which tables do you have,
  which tables can i see, which tables can i use, which tables can i query, what tables are there,
  what tables exist, what tables do we have, what tables do you have, what tables can i see,
  what tables can i use, what tables can i query, list tables, list the tables, list all tables,
  show tables, show the tables, show all tables, show me tables, show me the tables,
  show me all tables
# These add nothing to the words that are searched for.
padding: >-
  the #, our #, any #, data about #, data on #, information about #, information on #,
  details about #, details on #, # data, # information, # in it
