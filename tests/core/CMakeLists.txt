lamella_tests(core lamella_base lamella_text)
