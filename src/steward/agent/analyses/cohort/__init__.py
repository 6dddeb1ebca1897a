"""How many of those who started in each period came back in each later one."""
