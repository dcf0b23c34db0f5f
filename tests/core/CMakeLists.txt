find_package(Qt6 6.4 REQUIRED COMPONENTS Network)
lamella_tests(core lamella_base lamella_text lamella_hub lamella_analysis lamella_conversation Qt6::Network)
