-- Rewrites the Lua 5.4 files that are named so that Lua 5.5 loads them: a loop that assigns to its
-- variable gets a local copy of it. Lines keep their numbers.

local function give_copy(lines, at, name)
  for number = at, 1, -1 do
    local head, names, rest = lines[number]:match "^(.-%f[%w]for%s([%w_,%s]+).-%sdo%f[%W])(.*)"
    if head and names:find("%f[%w_]" .. name .. "%f[^%w_]") then
      lines[number] = ("%s local %s = %s;%s"):format(head, name, name, rest)
      return true
    end
  end
end

for _, path in ipairs(arg) do
  for _ = 1, 100 do
    local at, name = (select(2, loadfile(path)) or ""):match ":(%d+): .* const variable '(.-)'"
    if not at then
      break
    end
    local lines = {}
    for line in io.lines(path, "L") do
      lines[#lines + 1] = line
    end
    assert(give_copy(lines, tonumber(at), name), path .. ": no loop over " .. name)
    assert(assert(io.open(path, "wb")):write(table.concat(lines))):close()
  end
end
