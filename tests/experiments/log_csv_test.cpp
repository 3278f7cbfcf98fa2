#include "drivetwin/experiments/log_csv.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>

#include "drivetwin/core/error.hpp"
#include "drivetwin/experiments/files.hpp"

namespace drivetwin {
namespace {

class LogCsv : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path); }

  LogTable read(std::string_view content) {
    write_atomically(path, content);
    return load_csv(path);
  }
  std::string refusal(std::string_view content) {
    try {
      read(content);
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  }

  std::filesystem::path path =
      std::filesystem::path(testing::TempDir()) /
      fmt::format("drivetwin_{}.csv",
                  testing::UnitTest::GetInstance()->current_test_info()->name());
};

TEST_F(LogCsv, NumbersAndAwkwardNamesComeBackExactly) {
  Log log({1000, {"link_position"}}, {"a,\"b\"", "x;=1+1"}, 2, 0, 20);
  const List row{0.001, 1.0 / 3, -std::numeric_limits<double>::denorm_min()};
  std::ranges::copy(row, log.add_row().begin());
  save_csv(log, path);
  const LogTable table = load_csv(path);
  EXPECT_EQ(table.values, row);
  EXPECT_EQ(table.names,
            (std::vector<std::string>{"time", "link_position.a,\"b\"", "link_position.x;=1+1"}));
}

TEST_F(LogCsv, ALogWithoutAScenarioDoesNotKeepAnEarlierOne) {
  write_atomically(scenario_beside(path), "format = 1\n");
  save_csv(Log({1000, {"time"}}, {"a"}, 1, 0, 20), path);
  EXPECT_FALSE(std::filesystem::exists(scenario_beside(path)));
}

TEST_F(LogCsv, ReadsWhatASpreadsheetSaves) {
  for (const char* content :
       {"\xEF\xBB\xBFtime,status.A\r\n0.5,-2\r\n,\r\n", "My run;\n\nTime;Status.A\n0,5;-2\n",
        "\"time\"\t\"status.A\"\n 5E-1 \t\"-2\""}) {
    const LogTable table = read(content);
    EXPECT_EQ(table.names, (std::vector<std::string>{"time", "status.A"}));
    EXPECT_EQ(table.values, (List{0.5, -2}));
  }
}

TEST_F(LogCsv, NamesWhatItCannotRead) {
  EXPECT_TRUE(refusal("time,a\n1,2\n2,x\n").ends_with("line 3: 'x' is not a number"));
  EXPECT_TRUE(refusal("time,a\n1\n").ends_with("line 2: 1 values under 2 column names"));
  EXPECT_TRUE(refusal("time;a\n0,5;1.234\n").ends_with("decimal mark ','"));
  EXPECT_TRUE(refusal("t,a\n1,2\n").ends_with("a log is a CSV file in UTF-8"));
}

}  // namespace
}  // namespace drivetwin
