check_amd = find_program('check-comgr')
foreach name, cases : {'comgr': 'Comgr24', 'comgr6': 'Comgr28', 'comgr-header': 'StandInHeader'}
  test(name, check_amd, args: [cli, packages_dir, cases], kwargs: vendors_test)
endforeach
