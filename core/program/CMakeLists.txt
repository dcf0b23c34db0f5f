lamella_library(program PUBLIC lamella_base)
