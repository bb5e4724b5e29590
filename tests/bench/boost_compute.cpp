// Usage: boost-compute LIST. Builds each program through Boost.Compute's cache on disk.
#define BOOST_COMPUTE_USE_OFFLINE_CACHE
#include <boost/compute/core.hpp>

#include <chrono>
#include <fstream>
#include <iostream>
#include <sstream>

int main(int argc, char **argv)
{
    namespace compute = boost::compute;
    std::ifstream list(argc > 1 ? argv[1] : "");
    const compute::context context = compute::system::default_context();
    const auto start = std::chrono::steady_clock::now();
    std::vector<compute::program> programs;
    std::size_t kernels = 0;
    for (std::string file, options, unused; std::getline(list, file, '\t') &&
                                            std::getline(list, options, '\t') &&
                                            std::getline(list, unused);) {
        std::ostringstream source;
        source << std::ifstream(file).rdbuf();
        programs.push_back(compute::program::build_with_source(source.str(), context, options));
        std::istringstream names(programs.back().get_info<std::string>(CL_PROGRAM_KERNEL_NAMES));
        for (std::string name; std::getline(names, name, ';'); kernels++)
            programs.back().create_kernel(name);
    }
    const std::chrono::duration<double, std::milli> elapsed =
        std::chrono::steady_clock::now() - start;
    std::cout << "{\"ms\": " << elapsed.count() << ", \"kernels\": " << kernels << "}\n";
}
