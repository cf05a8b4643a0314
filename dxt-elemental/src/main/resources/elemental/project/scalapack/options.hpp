// What the environment asks of the library. It must be the same on every rank.
#ifndef DXTER_SCALAPACK_OPTIONS_HPP
#define DXTER_SCALAPACK_OPTIONS_HPP

#include <charconv>
#include <string_view>

#include "dxter_model.hpp"

namespace dxter::scalapack {

struct Options {
  enum Policy { MODEL, SERVE, CONVERT, PASS };

  Policy policy = MODEL;
  El::Int block = 0;  // unless one is asked for
  bool log = !Variable("DXTER_SCALAPACK_LOG").empty() && Variable("DXTER_SCALAPACK_LOG") != "0";

  static const Options& Get() {
    static const Options options;
    return options;
  }

 private:
  Options() {
    constexpr std::string_view policies[] = {"", "serve", "convert", "pass"};
    const std::string_view word = Variable("DXTER_SCALAPACK");
    const auto known = std::find(std::begin(policies), std::end(policies), word);
    if (known == std::end(policies))
      El::detail::EndJob("DXTER_SCALAPACK must be serve, convert or pass, and is", word.data());
    policy = Policy(known - policies);

    const std::string_view digits = Variable("DXTER_SCALAPACK_BLOCK");
    const char* const end = digits.data() + digits.size();
    const std::from_chars_result read = std::from_chars(digits.data(), end, block);
    if (!digits.empty() &&
        (read.ec != std::errc() || read.ptr != end || block < 1 || block > 1 << 20))
      El::detail::EndJob("DXTER_SCALAPACK_BLOCK must be from 1 to 1048576, and is", digits.data());
  }

  static std::string_view Variable(const char* name) {
    const char* const value = std::getenv(name);
    return value ? value : "";
  }
};

}  // namespace dxter::scalapack

#endif
