#include <array>
#include <set>

#include "tests/fuzz/parsers.h"
#include "tests/io/support.h"

namespace haliflow::fuzz {

void PrintTo(const Parser& parser, std::ostream* out) {
  *out << parser.name;
}

namespace {

using namespace std::string_view_literals;

std::string mutated(std::string bytes, Random& random) {
  constexpr std::array kWords = {"-"sv, "0"sv,  "32768"sv, "nan"sv, "99999999999999999999"sv,
                                 "#"sv, "\r"sv, "\0"sv,    "/.."sv, "\xFF\xFF\xFF\x7F"sv,
                                 ")"sv, ","sv,  "'"sv,     "/"sv,   "\0\0\0\x80"sv};
  for (int changes = 1 + random() % 3; changes > 0 && !bytes.empty(); --changes) {
    // Half of the changes go to the header.
    const std::size_t reach = random() % 2 == 0 ? bytes.size() : 16;
    const std::size_t position = random() % reach % bytes.size();
    const std::string_view word = kWords[random() % kWords.size()];
    switch (random() % 5) {
      case 0:
        bytes[position] = static_cast<char>(random());
        break;
      case 1:
        bytes.insert(position, word);
        break;
      case 2:
        bytes.replace(position, word.size(), word);
        break;
      case 3:
        bytes.erase(position, word.size());
        break;
      default:
        bytes.resize(position);
    }
  }
  return bytes;
}

class Parsers : public io_test::FolderTest, public testing::WithParamInterface<Parser> {
 protected:
  std::optional<std::string> meaning_of(const std::string& bytes) const {
    return try_to_read(GetParam(), save(bytes, kInputName));
  }
};

TEST_P(Parsers, ReadEveryVariantAndWhatIsWrittenOfIt) {
  for (int seed = 0; seed < 400; ++seed) {
    Random random(seed);
    const Sample sample = GetParam().make_sample(random);
    ASSERT_EQ(meaning_of(sample.bytes), sample.meaning) << "seed " << seed;
  }
}

TEST_P(Parsers, GiveAValueOrAFileErrorForAnyDamage) {
  std::set<bool> outcomes;
  for (int seed = 0; seed < 2000; ++seed) {
    Random random(seed);
    const std::string bytes = mutated(GetParam().make_sample(random).bytes, random);
    ASSERT_NO_THROW(outcomes.insert(meaning_of(bytes).has_value())) << "seed " << seed;
  }
  EXPECT_THAT(outcomes, testing::ElementsAre(false, true));
}

INSTANTIATE_TEST_SUITE_P(, Parsers, testing::ValuesIn(parsers().begin(), parsers().end()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace haliflow::fuzz
