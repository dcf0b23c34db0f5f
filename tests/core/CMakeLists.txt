lamella_tests(core lamella_base)
