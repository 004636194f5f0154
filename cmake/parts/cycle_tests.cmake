# Cycles are tried on the seeded characters that test the anatomy.
if(TARGET test_cycle)
  target_sources(test_cycle PRIVATE tests/anatomy/figure.c tests/anatomy/figure_file.c
                                    tests/anatomy/puppet.c)
endif()
