---@meta

---@alias wits.Priority "eventually"|"low"|"normal"|"high"|"urgent"
---@alias wits.JobState "blocked"|"waiting"|"queued"|"running"|"paused"|"done"|"failed"|"cancelled"

---@class wits.RetryOptions
---@field pause? number seconds after the first failure; default 1
---@field growth? number each later pause is this many times longer; default 2
---@field longest? number the longest pause; default 60
---@field demote? number the priority drops a step for each so many failures; default 3
---@field tries? number the job fails for good at this many failures; default math.huge

---@class wits.JobOptions
---@field name string boards, saves and C know the kind by it
---@field run wits.Act|string does the work
---@field args? table<string, wits.Value|wits.Key> declared like keys, and read as `job.name`
---@field category? string which workers may be allowed, or prefer
---@field cost? number|string|fun(self: wits.Agent, job: wits.Job): number default: the distance
---@field can? string|fun(self: wits.Agent, job: wits.Job): any whether a worker can do it
---@field wanted? string|fun(job: wits.Job): any once false, the job is cancelled
---@field place? string the vec or agent in `args` that says where it is; default "at"
---@field within? number how far from its place a worker may be, to be given it
---@field reach? boolean false: the map does not rule out a place that cannot be walked to
---@field retry? wits.RetryOptions
---@field cares? string[] changes that give it a fresh chance; default { "map" } if it has a place
---@field on_end? fun(job: wits.Job, state: wits.JobState, why?: string) as the tick ends

---A kind of job, which any world can use.
---@class wits.JobKind
---@field name string
---@field category string?

---A job on a board. Its other fields are its arguments, which win over these. All are read-only.
---@class wits.Job
---@field id integer
---@field state wits.JobState
---@field kind string
---@field priority wits.Priority as it stands, after its failures
---@field failures integer those that count against it
---@field crew integer
---@field worker wits.Agent? who has it, or who finished it
---@field workers wits.Agent[] a new list of those who have it
---@field [string] any

---@class wits.PostOptions
---@field priority? wits.Priority default "normal"
---@field worker? wits.Agent|false the only one who may do it
---@field crew? integer how many workers it takes at once; default 1
---@field after? (wits.Job|integer)[] jobs that must be done first
---@field notify? wits.Agent|false is sent an event when it ends; default: the agent that posts it

---@class wits.ChangeOptions: wits.PostOptions
---@field args? table<string, wits.Value> the arguments to replace

---@class wits.BoardStats
---@field jobs integer that have not ended
---@field workers integer
---@field pairs integer pairs of a worker and a job that it has weighed, in all

---Hands jobs to workers. Where a method takes a job, it takes its id too.
---@class wits.Board
local Board = {}

---@param kind wits.JobKind|string
---@param args? table<string, wits.Value>
---@param options? wits.PostOptions
---@return wits.Job
function Board:post(kind, args, options) end

---What is left out stays as it is.
---@param job wits.Job|integer
---@param changes wits.ChangeOptions
function Board:change(job, changes) end

---@param job wits.Job|integer
---@return boolean cancelled
---@return string? why_not
function Board:cancel(job) end

---@param id integer
---@return wits.Job?
---@return string? why_not
function Board:job(id) end

---A new list of its jobs, oldest first; or a worker's current job and then its queue.
---@param worker? wits.Agent
---@return wits.Job[]
function Board:jobs(worker) end

---Why nobody is doing it, or who is.
---@param job wits.Job|integer
---@return string
function Board:why(job) end

---Gives a fresh chance to the failed jobs whose kind `cares` about this name.
---@param name string
function Board:signal(name) end

---@return wits.BoardStats
function Board:stats() end

---@class wits.World
local World = {}

---The main board, or that of this name.
---@param name? string
---@return wits.Board
function World:board(name) end

---@class wits.Agent
local Agent = {}

---As on the world, but by default the board that the agent works for.
---@param name? string
---@return wits.Board
function Agent:board(name) end

---The job that it is doing.
---@return wits.Job?
function Agent:job() end

---@class wits
local wits = {}

---Makes a kind of job.
---@param options wits.JobOptions
---@return wits.JobKind
function wits.job(options) end
