function love.conf(t)
  t.identity = "wits-shepherd" -- the folder for saves
  t.window.title, t.window.width, t.window.height = "Shepherd", 800, 528
  t.modules.audio, t.modules.sound = false, false
end
