-- tests/unit/serve_test.c has the server, and tests/web/live.test.mjs the page.
local command = require "tests.spec.support.command"

local at = command.folder()

describe("wits run --inspect", function()
  it("needs a scene", function()
    at.write("none.lua", "return 1")
    at.refuses("run none.lua --inspect", "--inspect needs a scene, and none.lua returns none")
  end)

  it("refuses a port that is none, or that nothing would use", function()
    at.write("none.lua", "return 1")
    at.refuses("run none.lua --inspect --port 65536", "a whole number from 1 to 65535")
    at.refuses("run none.lua --port 8000", "--port is for the inspector; add --inspect")
  end)
end)
