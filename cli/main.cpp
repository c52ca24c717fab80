#include <array>
#include <new>

#include "arguments/command.hpp"
#include "commands/console.hpp"
#include "manyview/read.hpp"

int main(int argc, char** argv) {
  using namespace manyview;
  using namespace manyview::cli;
  handle_signals();
  try {
    const std::array commands = {train_command(),    predict_command(), embed_command(),
                                 cluster_command(),  factors_command(), impute_command(),
                                 evaluate_command(), explain_command(), audit_command(),
                                 inspect_command()};
    if (Command* command = parse(argc, argv, commands)) command->run();
    return 0;
  } catch (const DataError& error) {
    print_error(to_message(error.diagnostic(), io::remedy_with_flags));
    return 2;
  } catch (const InputError& error) {
    print_error(error.what());
    return 2;
  } catch (const OutOfMemory& error) {
    print_error(error.what());
    return 2;  // refused before the work started
  } catch (const std::bad_alloc&) {
    print_error("out of memory; use fewer rows, columns or --threads, or a larger machine");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return 1;
}
