divided: 除以
