#pragma once

#include <stdexcept>

namespace manyview {

/// The base of every exception that the library throws on purpose.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A wrong call or refused input. The message says where the problem is, and how to fix it.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A job would need more memory than the process may have. The input itself may be sound.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// `Run::on_progress` asked to stop.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

}  // namespace manyview
