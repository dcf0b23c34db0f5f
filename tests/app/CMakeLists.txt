lamella_tests(app lamella_window)
