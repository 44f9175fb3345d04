from inlier_command import main

main()
