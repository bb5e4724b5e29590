# Intel's GPU driver, fetched when a test runs. Declare a test that is for this driver alone as
#     test(name, with_neo, args: [neo_dir, program], kwargs: intel_test)
with_neo = find_program('with-neo')
neo_dir = meson.current_build_dir()
intel_test = driver_test + {'suite': 'intel', 'timeout': 900}

# Moves any test to this driver: --setup intel --suite driver.
add_test_setup('intel', exe_wrapper: [with_neo, neo_dir], exclude_suites: fetching_suites)
