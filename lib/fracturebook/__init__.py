"""Five papers on predicting fractures, osteoporosis and infection, rebuilt as an executable book."""
