test('clangd', find_program('run'), args: [with_driver, cli, packages_dir], kwargs: vendors_test)
