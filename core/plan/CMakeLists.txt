lamella_library(plan PUBLIC lamella_program)
